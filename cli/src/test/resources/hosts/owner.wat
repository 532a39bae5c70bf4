(module
  (memory (export "memory") 1 2)
  (table (export "table") 2 2 funcref)
  (func $dispatch (export "dispatch") (param i32) (result i32)
    (i32.add (call_indirect (param i32) (result i32) (local.get 0) (i32.const 1)) (i32.const 1))))
