#include "textflag.h"

TEXT ·span(SB), NOSPLIT, $0-16
	MOVQ start+0(FP), AX
	TESTQ AX, AX // a hint for the null page costs a walk of the page table
	JEQ  done
	MOVQ size+8(FP), BX
	TESTQ BX, BX
	JEQ  done
	ADDQ AX, BX
	ANDQ $-64, AX

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, BX
	JCS        line

done:
	RET
