(module
  (import "env" "refusal" (tag $refusal (param i32)))
  (import "env" "visit" (func $visit (param i32) (result i32)))
  (tag $error (export "error") (param i32 f64))
  (tag $wrapper (param exnref))
  (global $kept (mut exnref) (ref.null exn))
  (table $shelf 4 exnref)

  (func $fail (export "fail") (param i32)
    (throw $error (local.get 0) (f64.const 2.5)))

  (func $picky (export "picky") (param i32)
    (drop (block $refused (result i32)
      (try_table (catch $refusal $refused) (call $fail (local.get 0)))
      (return))))

  ;; The result of the import, or the first value of what it throws: negated for a refusal.
  (func $guard (export "guard") (param i32) (result i32)
    (block $failed (result i32 f64)
      (i32.sub (i32.const 0) (block $refused (result i32)
        (return (try_table (result i32) (catch $refusal $refused) (catch $error $failed) (call $visit (local.get 0))))))
      (return))
    (drop))

  (func $make (export "make") (param i32) (result exnref)
    (block $caught (result exnref)
      (try_table (catch_all_ref $caught) (call $fail (local.get 0)))
      (unreachable)))

  (func $open (export "open") (param exnref) (result i32)
    (block $caught (result i32 f64)
      (try_table (catch $error $caught) (throw_ref (local.get 0)))
      (unreachable))
    (drop))

  (func $wrap (param exnref) (result exnref)
    (block $caught (result exnref)
      (try_table (catch_all_ref $caught) (throw $wrapper (local.get 0)))
      (unreachable)))

  (func $unwrap (param exnref) (result exnref)
    (block $caught (result exnref)
      (try_table (catch $wrapper $caught) (throw_ref (local.get 0)))
      (unreachable)))

  (func (export "churn") (param $count i32)
    (loop $again
      (drop (call $open (call $make (local.get $count))))
      (br_if $again (local.tee $count (i32.sub (local.get $count) (i32.const 1))))))

  ;; Holds exceptions in a local, a global, a table and a payload while the import runs, and gives 4321.
  (func (export "hold") (param i32) (result i32) (local $own exnref)
    (local.set $own (call $make (i32.const 1)))
    (global.set $kept (call $make (i32.const 20)))
    (table.set $shelf (i32.const 2) (call $make (i32.const 300)))
    (table.set $shelf (i32.const 3) (call $wrap (call $make (i32.const 4000))))
    (drop (call $visit (local.get 0)))
    (i32.add
      (i32.add (call $open (local.get $own)) (call $open (global.get $kept)))
      (i32.add
        (call $open (table.get $shelf (i32.const 2)))
        (call $open (call $unwrap (table.get $shelf (i32.const 3))))))))
