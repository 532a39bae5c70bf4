;; opt: -Oz pool-constants
(module
  (memory 1)
  (data (i32.const 20000) "\01\02\03\04\05\06\07\08\09\0a\0b\0c")

  ;; has: (global f64 (f64.const -0x0p+0 ))
  ;; has: (global f64 (f64.const 0x0p+0 ))
  (func (export "zeros_differ") (param f64) (result f64)
    (f64.copysign (f64.mul (local.get 0) (f64.const 0)) (f64.const -0)))
  (func (export "zeros_again") (param f64) (result f64)
    (f64.copysign (f64.mul (local.get 0) (f64.const -0)) (f64.const 0)))

  ;; A constant that is used once is shorter where it stands.
  ;; has: local.get 0 i64.const 1234567890123 i64.add
  (func (export "once") (param i64) (result i64)
    (i64.add (local.get 0) (i64.const 1234567890123)))

  ;; Loads from neighbouring addresses share a base.
  ;; has: (global i32 (i32.const 19968))
  ;; has: i32.load8_u offset=43
  ;; lacks: offset=200
  (func (export "loads") (result i32)
    (i32.add
      (i32.add (i32.load offset=20000 (i32.const 0)) (i32.load offset=20004 align=1 (i32.const 0)))
      (i32.add (i32.load16_s offset=20008 (i32.const 0)) (i32.load8_u offset=20011 (i32.const 0)))))

  ;; The last addresses of all must not wrap around to the first.
  ;; has: (global i32 (i32.const -128))
  (func (export "beyond") (param i32) (result i32)
    (if (result i32) (local.get 0)
      (then (i32.load offset=4294967295 (i32.const 0)))
      (else (i32.add (i32.load offset=4294967200 (i32.const 0)) (i32.load offset=4294967204 (i32.const 0)))))))
