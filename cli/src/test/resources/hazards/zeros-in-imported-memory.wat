;; Zero bytes matter in a memory that the host has filled.
;; shows: peek() => 165
(module
  (@custom "host" "memory0")
  (import "host" "memory0" (memory 1))
  (data (i32.const 1) "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00!\00\00\00\00\00\00\00\00\00\00\00\00")
  (func (export "peek") (result i32) (i32.load (i32.const 0))))
