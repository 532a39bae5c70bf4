;; opt: -O2
(module
  (import "host" "log32" (func $log (param i32)))
  (import "host" "meddle" (func $next (param i32) (result i32)))
  (memory (export "memory") 1)

  ;; has: i32.const 31 call 1 local.get 0 if i32.const 0 call 0 end)
  (func (export "waits_under_an_if") (param i32) (result i32) (local i32)
    (local.set 1 (call $next (i32.const 31)))
    (if (local.get 0) (then (call $log (i32.const 0))))
    (local.get 1))

  ;; has: local.get 0 i32.const 32 call 1 i32.const 0 call 0 i32.store
  (func (export "address_goes_first") (param i32) (local i32)
    (local.set 1 (call $next (i32.const 32)))
    (call $log (i32.const 0))
    (i32.store (local.get 0) (local.get 1)))

  ;; The address is made after the value, so it cannot go first.
  ;; has: i32.const 33 call 1 local.set
  (func (export "address_comes_later") (local i32 i32)
    (local.set 0 (call $next (i32.const 33)))
    (call $log (local.tee 1 (call $next (i32.const 0))))
    (i32.store (local.get 1) (local.get 0)))

  ;; A value cannot enter a construct.
  ;; has: i32.const 34 call 1 local.set
  (func (export "used_inside") (param i32) (local i32)
    (local.set 1 (call $next (i32.const 34)))
    (if (local.get 0) (then (call $log (local.get 1))))
    (call $log (i32.const 0))))
