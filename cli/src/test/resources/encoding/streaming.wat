;; opt: -O1 simplify
(module
  (import "host" "log32" (func $log (param i32)))

  ;; A constant reaches its test through a local and past a branch, and the arms that it rules out go.
  ;; has: i32.const 21 call 0
  ;; lacks: i32.const 22
  ;; lacks: i32.const 23
  ;; lacks: br_table
  (func (export "decided") (param i32) (local i32)
    (local.set 1 (i32.sub (i32.const 5) (i32.const 4)))
    (br_if 0 (local.get 0))
    (if (local.get 1) (then (call $log (i32.const 21))) (else (call $log (i32.const 22))))
    (block (block (br_table 0 1 (i32.sub (i32.const 0) (local.get 1)))) (call $log (i32.const 23))))

  ;; has: (result i32) i32.const 24)
  (func (export "else_with_a_result") (param i32) (result i32)
    (if (result i32) (i32.xor (local.get 0) (local.get 0)) (then (unreachable)) (else (i32.const 24))))

  ;; A product in a dominating block is used again.
  ;; has: i32.const 25 i32.mul local.tee 0 i32.eqz br_if 0 local.get 0 call 0
  (func (export "numbered") (param i32)
    (if (i32.mul (local.get 0) (i32.const 25)) (then (call $log (i32.mul (local.get 0) (i32.const 25))))))

  ;; A product in the other arm is not.
  (func (export "siblings") (param i32 i32) (result i32)
    (if (local.get 1) (then (call $log (i32.mul (local.get 0) (i32.const 27)))))
    (i32.mul (local.get 0) (i32.const 27)))

  ;; The local is 1 only until the loop has written it, further down.
  ;; has: i32.const 28 call 0
  (func (export "written_later") (local i32)
    (local.set 0 (i32.const 1))
    (loop
      (if (i32.eqz (local.get 0)) (then (call $log (i32.const 28)) (return)))
      (local.set 0 (i32.const 0))
      (br 0)))

  ;; The latest write is on one path only.
  (func (export "written_in_an_arm") (param i32) (result i32) (local i32)
    (local.set 1 (i32.const 29))
    (if (local.get 0) (then (local.set 1 (i32.const 30))))
    (i32.add (local.get 1) (i32.const 1)))

  ;; has: i32.div_u drop
  (func (export "traps_stay") (param i32) (result i32)
    (i32.mul (i32.div_u (i32.const 1) (local.get 0)) (i32.const 0))))
