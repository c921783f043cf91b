#include "textflag.h"

// Y0 to Y11 hold the tile, two to a row. Y12 and Y13 hold a row of b.

#define START(left, right) \
	VMOVUPS (AX), left; \
	VMOVUPS 32(AX), right

#define ADD(cell, spare, left, right) \
	VBROADCASTSS cell, spare; \
	VFMADD231PS  Y12, spare, left; \
	VFMADD231PS  Y13, spare, right

#define STORE(left, right) \
	VMOVUPS left, (DI); \
	VMOVUPS right, 32(DI); \
	ADDQ    R8, DI

// func vectorTile(c, a, b, bias *float32, cStride, aStride, bStride, depth int)
TEXT ·vectorTile(SB), NOSPLIT, $0-64
	MOVQ c+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), BX
	MOVQ bias+24(FP), AX
	MOVQ cStride+32(FP), R8
	MOVQ aStride+40(FP), R9
	MOVQ bStride+48(FP), R10
	MOVQ depth+56(FP), CX
	LEAQ (SI)(R9*2), DX
	ADDQ R9, DX             // the fourth row of a

	START(Y0, Y1)
	START(Y2, Y3)
	START(Y4, Y5)
	START(Y6, Y7)
	START(Y8, Y9)
	START(Y10, Y11)

	PCALIGN $32

next:
	VMOVUPS (BX), Y12
	VMOVUPS 32(BX), Y13
	ADD((SI), Y14, Y0, Y1)
	ADD((SI)(R9*1), Y15, Y2, Y3)
	ADD((SI)(R9*2), Y14, Y4, Y5)
	ADD((DX), Y15, Y6, Y7)
	ADD((DX)(R9*1), Y14, Y8, Y9)
	ADD((DX)(R9*2), Y15, Y10, Y11)
	ADDQ    $4, SI
	ADDQ    $4, DX
	ADDQ    R10, BX
	DECQ    CX
	JNZ     next

	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	STORE(Y8, Y9)
	STORE(Y10, Y11)
	VZEROUPPER
	RET
