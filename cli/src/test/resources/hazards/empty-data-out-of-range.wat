;; An empty segment past the end stops instantiation, even in a memory that nothing uses.
;; shows: not instantiated: trap: data segment out of bounds
(module
  (memory 1)
  (data (i32.const 65537) "")
  (func (export "run")))
