;; opt: -Oz idle-traps
(module
  (import "host" "log32" (func $log (param i32)))
  (tag $tag)
  (func $fail (param i32) (call $log (local.get 0)) (unreachable))
  (func $branches_out (param i32) (br_if 0 (local.get 0)) (unreachable))
  (func $catches (param i32) (try (do (throw $tag)) (catch $tag (return))) (unreachable))

  ;; has: i32.const 11 call 1 end
  (func (export "never_reached") (param i32) (result i32)
    (if (local.get 0) (then (call $fail (i32.const 11)) (unreachable)))
    (i32.const 1))

  ;; has: i32.const 12 call 1 unreachable
  (func (export "needed_for_the_result") (result i32)
    (call $fail (i32.const 12)) (unreachable))

  ;; has: i32.const 13 call 2 unreachable
  ;; has: i32.const 14 call 3 unreachable
  ;; has: i32.const 15 call 0 unreachable
  (func (export "after_a_branch_out") (call $branches_out (i32.const 13)) (unreachable))
  (func (export "after_a_catch") (call $catches (i32.const 14)) (unreachable))
  (func (export "after_an_import") (call $log (i32.const 15)) (unreachable)))
