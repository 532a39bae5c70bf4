;; A division must not sink below a store or a call, though its only use comes after them.
;; shows: below_store() => trap: division by zero
;; shows: peek() => 0
(module
  (import "host" "log32" (func $log (param i32)))
  (memory (export "memory") 1)
  (global $zero (export "zero") (mut i32) (i32.const 0))
  (func $divide (result i32) (i32.div_s (i32.const 7) (global.get $zero)))
  (func (export "below_store") (result i32) (local $quotient i32)
    (local.set $quotient (i32.div_u (i32.const 7) (global.get $zero)))
    (i32.store (i32.const 0) (i32.const 1))
    (local.get $quotient))
  (func (export "below_call") (result i32) (local $quotient i32)
    (local.set $quotient (call $divide))
    (call $log (i32.const 2))
    (local.get $quotient))
  (func (export "into_branch") (param $wanted i32) (result i32) (local $quotient i32)
    (local.set $quotient (i32.rem_u (i32.const 7) (global.get $zero)))
    (if (result i32) (local.get $wanted) (then (local.get $quotient)) (else (i32.const 0))))
  (func (export "peek") (result i32) (i32.load (i32.const 0))))
