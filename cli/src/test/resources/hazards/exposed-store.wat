;; A store that the next one overwrites still shows if a trap or the host comes between them.
;; shows: a_load() => trap: memory access out of bounds
;; shows: a_peek() => 1
;; shows: b_division() => trap: division by zero
;; shows: b_peek() => 3
;; shows: c_wider() => trap: memory access out of bounds
;; shows: c_peek() => 5
;; shows: d_peek() => 7
(module
  (import "host" "log32" (func $log (param i32)))
  (memory (export "memory") 1)
  (global $zero (export "zero") (mut i32) (i32.const 0))
  (global $private (mut i32) (i32.const 0))
  (func $divide (drop (i32.div_u (i32.const 1) (global.get $zero))))
  (func (export "a_load")
    (i32.store (i32.const 0) (i32.const 1))
    (i32.store (i32.const 0) (i32.load offset=65536 (global.get $zero))))
  (func (export "b_division")
    (i32.store (i32.const 0) (i32.const 3))
    (call $divide)
    (i32.store (i32.const 0) (i32.const 4)))
  (func (export "c_wider")
    (i32.store8 (i32.const 65535) (i32.const 5))
    (i32.store (i32.const 65535) (i32.const 6)))
  (func (export "d_global")
    (global.set $private (i32.const 7))
    (call $divide)
    (global.set $private (i32.const 8)))
  (func (export "e_host")
    (i32.store (i32.const 0) (i32.const 9))
    (call $log (i32.const 0))
    (i32.store (i32.const 0) (i32.const 10)))
  (func (export "a_peek") (export "b_peek") (result i32) (i32.load (i32.const 0)))
  (func (export "c_peek") (result i32) (i32.load8_u (i32.const 65535)))
  (func (export "d_peek") (result i32) (global.get $private)))
