package movement

// The movement constants of rpc_contract.json, in metres and seconds.
const (
	TickRate    = 20
	WalkSpeed   = 5.0
	SprintSpeed = 8.0
	JumpSpeed   = 7.0
	Gravity     = 20.0
	MaxSlope    = 1.0
	StepDown    = 0.5
	BodyRadius  = 0.4
	WadeDepth   = 1.0
)
