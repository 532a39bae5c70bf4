;; An operation whose result nothing uses keeps its trap, however the result comes to be unused.
;; shows: argument() => trap: memory access out of bounds
;; shows: conversion() => trap: float unrepresentable in integer range
;; shows: dropped() => trap: memory access out of bounds
;; shows: result() => trap: memory access out of bounds
;; shows: times_zero() => trap: memory access out of bounds
;; shows: unread_global() => trap: memory access out of bounds
(module
  (memory 1)
  (global $unread (mut i32) (i32.const 0))
  (func $ignore (param i32))
  (func $load (param i32) (result i32) (i32.load (local.get 0)))
  (func (export "argument") (call $ignore (i32.load (i32.const 65533))))
  (func (export "conversion") (drop (i32.trunc_f32_s (f32.const nan))))
  (func (export "dropped") (drop (i32.load offset=65536 (i32.const 0))))
  (func (export "result") (drop (call $load (i32.const 0))) (drop (call $load (i32.const -1))))
  ;; Only the low byte matters, and that one is in bounds.
  (func (export "narrowed") (result i32) (i32.and (i32.load (i32.const 65535)) (i32.const 255)))
  (func (export "times_zero") (result i32) (i32.mul (i32.load (i32.const -4)) (i32.const 0)))
  (func (export "unread_global") (global.set $unread (i32.load (i32.const 65536)))))
