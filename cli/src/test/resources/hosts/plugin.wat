(module
  (import "env" "memory" (memory 1))
  (import "env" "table" (table 2 funcref))
  (data (i32.const 8) "\2a")
  (elem (i32.const 1) $peek)
  (func $peek (export "peek") (param i32) (result i32) (i32.load8_u (local.get 0))))
