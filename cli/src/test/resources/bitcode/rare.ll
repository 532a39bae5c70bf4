; Types and intrinsics that no short C program is sure to produce. The relaxed ones get operands on which engines agree.
target triple = "wasm32-unknown-wasi"

@format = private constant [13 x i8] c"%x %x %x %x\0A\00"
@bytes = global <16 x i8> <i8 1, i8 -2, i8 3, i8 -4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15, i8 -128>
@small = global <16 x i8> <i8 3, i8 1, i8 4, i8 1, i8 5, i8 9, i8 2, i8 6, i8 5, i8 3, i8 5, i8 8, i8 9, i8 7, i8 9, i8 15>
@reals = global <4 x float> <float 1.5, float -2.25, float 8.0, float 100.0>
@halves = global <4 x half> <half 0.5, half -3.0, half 1024.0, half 0.25>
@raw = global [2 x b32] [b32 7, b32 -9]

declare i32 @printf(ptr, ...)

define void @show(<4 x i32> %v) #0 {
  %a = extractelement <4 x i32> %v, i32 0
  %b = extractelement <4 x i32> %v, i32 1
  %c = extractelement <4 x i32> %v, i32 2
  %d = extractelement <4 x i32> %v, i32 3
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

define i32 @__main_argc_argv(i32 %count, ptr %arguments) #0 {
  %bytes = load volatile <16 x i8>, ptr @bytes
  %small = load volatile <16 x i8>, ptr @small
  %reals = load volatile <4 x float>, ptr @reals
  %wide = sext <16 x i8> %bytes to <16 x i32>
  %steps = call <4 x i32> @llvm.stepvector()
  %part = call <4 x i32> @llvm.vector.extract(<16 x i32> %wide, i64 12)
  %reversed = call <4 x i32> @llvm.vector.reverse(<4 x i32> %part)
  %partial = call <4 x i32> @llvm.vector.partial.reduce.add(<4 x i32> %steps, <16 x i32> %wide)
  %total = call i32 @llvm.vector.reduce.add(<4 x i32> %partial)
  %raw = load volatile b32, ptr getelementptr inbounds (b32, ptr @raw, i32 1)
  %number = bitcast b32 %raw to i32
  %both = insertelement <4 x i32> %steps, i32 %total, i32 0
  %all = insertelement <4 x i32> %both, i32 %number, i32 1
  call void @show(<4 x i32> %reversed)
  call void @show(<4 x i32> %all)

  %dot = call <4 x i32> @llvm.wasm.relaxed.dot.i8x16.i7x16.add.signed(<16 x i8> %bytes, <16 x i8> %small, <4 x i32> %steps)
  %picked = call <16 x i8> @llvm.wasm.relaxed.swizzle(<16 x i8> %bytes, <16 x i8> %small)
  %words = bitcast <16 x i8> %picked to <4 x i32>
  %less = call <4 x float> @llvm.wasm.relaxed.nmadd(<4 x float> %reals, <4 x float> %reals, <4 x float> splat (float 7.0))
  %least = call <4 x float> @llvm.wasm.relaxed.min(<4 x float> %less, <4 x float> %reals)
  %whole = call <4 x i32> @llvm.wasm.relaxed.trunc.signed(<4 x float> %least)
  call void @show(<4 x i32> %dot)
  call void @show(<4 x i32> %words)
  call void @show(<4 x i32> %whole)

  %halves = load volatile <4 x half>, ptr @halves
  %squares = fmul <4 x half> %halves, %halves
  %roots = call <4 x half> @llvm.sqrt(<4 x half> %squares)
  %signed = call <4 x half> @llvm.copysign(<4 x half> %roots, <4 x half> %halves)
  %bits = bitcast <4 x half> %signed to <4 x i16>
  %shown = zext <4 x i16> %bits to <4 x i32>
  call void @show(<4 x i32> %shown)
  ret i32 0
}

attributes #0 = { "target-features"="+simd128,+relaxed-simd" }
