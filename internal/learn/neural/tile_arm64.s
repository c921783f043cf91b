#include "textflag.h"

// V0 to V23 hold the tile, four to a row. V24 to V27 hold a row of b.

#define ADD_ROW(row, spare, v0, v1, v2, v3) \
	VLD1R.P 4(row), [spare.S4]; \
	VFMLA   V24.S4, spare.S4, v0.S4; \
	VFMLA   V25.S4, spare.S4, v1.S4; \
	VFMLA   V26.S4, spare.S4, v2.S4; \
	VFMLA   V27.S4, spare.S4, v3.S4

// func vectorTile(c, a, b, bias *float32, cStride, aStride, bStride, depth int)
TEXT ·vectorTile(SB), NOSPLIT, $0-64
	MOVD c+0(FP), R0
	MOVD a+8(FP), R8
	MOVD b+16(FP), R2
	MOVD bias+24(FP), R3
	MOVD cStride+32(FP), R4
	MOVD aStride+40(FP), R5
	MOVD bStride+48(FP), R6
	MOVD depth+56(FP), R7

	// R8 to R13 are the rows of a.
	ADD R5, R8, R9
	ADD R5, R9, R10
	ADD R5, R10, R11
	ADD R5, R11, R12
	ADD R5, R12, R13

	VLD1 (R3), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1 (R3), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1 (R3), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1 (R3), [V12.S4, V13.S4, V14.S4, V15.S4]
	VLD1 (R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1 (R3), [V20.S4, V21.S4, V22.S4, V23.S4]

next:
	VLD1.P (R2)(R6), [V24.S4, V25.S4, V26.S4, V27.S4]
	ADD_ROW(R8, V28, V0, V1, V2, V3)
	ADD_ROW(R9, V29, V4, V5, V6, V7)
	ADD_ROW(R10, V30, V8, V9, V10, V11)
	ADD_ROW(R11, V31, V12, V13, V14, V15)
	ADD_ROW(R12, V28, V16, V17, V18, V19)
	ADD_ROW(R13, V29, V20, V21, V22, V23)
	SUBS   $1, R7
	BNE    next

	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], (R0)(R4)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], (R0)(R4)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], (R0)(R4)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], (R0)(R4)
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], (R0)(R4)
	VST1   [V20.S4, V21.S4, V22.S4, V23.S4], (R0)
	RET
