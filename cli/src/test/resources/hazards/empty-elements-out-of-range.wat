;; An empty segment past the end stops instantiation, even in a table that nothing uses.
;; shows: not instantiated: trap: table index is out of bounds
(module
  (table 1 funcref)
  (elem (i32.const 2))
  (func (export "run")))
