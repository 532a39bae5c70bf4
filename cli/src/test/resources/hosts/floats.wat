(module
  (import "env" "visit" (func $visit))
  (func (export "divide") (param f64 f64) (result f64) (f64.div (local.get 0) (local.get 1)))
  (memory (export "memory") 1)
  (func (export "divide_after_visit") (result f64)
    (call $visit)
    (f64.div (f64.load (i32.const 0)) (f64.load (i32.const 8))))
  (func (export "fault") (result i32) (i32.load (i32.const -1))))
