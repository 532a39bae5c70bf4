(module
  (import "sinter" "event" (func $event (param i32 i32)))
  (import "wasi_snapshot_preview1" "args_sizes_get" (func $sizes (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 16) "say \"hi\"\n")

  (func $leaf (param i32) (result i32) (i32.div_u (i32.const 1000) (local.get 0)))

  (func $count (param i32 i32)
    (loop $next
      (drop (call $leaf (local.get 0)))
      (br_if $next (i32.ge_s (local.tee 0 (i32.sub (local.get 0) (i32.const 1))) (local.get 1)))))

  ;; With an argument it traps, and with two it never ends.
  (func $main (export "_start")
    (call $event (i32.const 16) (i32.const 9))
    (drop (call $sizes (i32.const 0) (i32.const 4)))
    (loop $forever (br_if $forever (i32.eq (i32.load (i32.const 0)) (i32.const 3))))
    (call $count (i32.const 1000) (i32.eq (i32.load (i32.const 0)) (i32.const 1)))))
