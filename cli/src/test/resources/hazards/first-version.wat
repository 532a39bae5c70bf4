;; Wasm 1.0, with code that later features would make shorter: extensions, copies, zeroing, and a tail of two values.
;; shows: extend() => -128
(module
  (memory (export "memory") 1)
  (global $byte (export "byte") (mut i32) (i32.const 128))
  (func (export "extend") (result i32) (i32.shr_s (i32.shl (global.get $byte) (i32.const 24)) (i32.const 24)))
  (func (export "extend_wide") (param i64) (result i64) (i64.extend_i32_s (i32.wrap_i64 (local.get 0))))
  (func (export "clear") (param $at i32)
    (i64.store (local.get $at) (i64.const 0))
    (i64.store offset=8 (local.get $at) (i64.const 0))
    (i64.store offset=16 (local.get $at) (i64.const 0))
    (i64.store offset=24 (local.get $at) (i64.const 0)))
  (func (export "order") (param $a i32) (param $b i32) (result i32) (local $low i32) (local $high i32)
    (if (i32.lt_s (local.get $a) (local.get $b))
      (then
        (local.set $low (i32.load8_u (local.get $a)))
        (local.set $high (i32.div_s (local.get $b) (i32.const 3))))
      (else
        (local.set $low (i32.load8_s (local.get $b)))
        (local.set $high (i32.div_u (local.get $a) (i32.const 5)))))
    (call $difference (local.get $high) (local.get $low)))
  (func $difference (export "difference") (param i32 i32) (result i32) (i32.sub (local.get 0) (local.get 1))))
