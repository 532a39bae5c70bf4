;; Zero bytes matter where they overwrite an earlier segment's.
;; shows: peek() => 97
(module
  (memory (export "memory") 1)
  (data (i32.const 0) "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz")
  (data (i32.const 1) "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00!\00\00\00\00\00\00\00\00\00\00\00\00")
  (func (export "peek") (result i32) (i32.load (i32.const 0))))
