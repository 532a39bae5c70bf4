(module
  (import "sinter" "event" (func $event (param i32 i32)))
  (import "host" "twice" (func $twice (param i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 16) "begun")
  (type $step (func (param i32 f64) (result f64)))
  (table funcref (elem $odd))

  (func $fib (export "fib") (param i32) (result i32)
    (if (result i32) (i32.lt_u (local.get 0) (i32.const 2))
      (then (local.get 0))
      (else (i32.add (call $fib (i32.sub (local.get 0) (i32.const 1))) (call $fib (i32.sub (local.get 0) (i32.const 2)))))))

  (func $even (type $step)
    (if (i32.eqz (local.get 0)) (then (return (local.get 1))))
    (return_call_indirect (type $step)
      (i32.sub (local.get 0) (i32.const 1)) (f64.add (local.get 1) (f64.const 0.5)) (i32.const 0)))

  (func $odd (type $step)
    (return_call $even (i32.sub (local.get 0) (i32.const 1)) (f64.mul (local.get 1) (f64.const 2))))

  (func $unused_result (result i32) (i32.const 7))

  ;; 2 * 55 + 31 = 141
  (func $work (export "work") (result i32)
    (call $event (i32.const 16) (i32.const 5))
    (drop (call $unused_result))
    (i32.add
      (call $twice (call $fib (i32.const 10)))
      (i32.trunc_f64_u (call $even (i32.const 8) (f64.const 1)))))

  (func $divide (param i32) (result i32) (i32.div_u (i32.const 100) (local.get 0)))

  (func $fail (export "fail") (param i32) (result i32)
    (call $event (i32.const 65535) (i32.const 2))
    (i32.add (call $fib (local.get 0)) (call $divide (i32.const 0)))))
