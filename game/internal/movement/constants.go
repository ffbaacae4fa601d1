package movement

import "github.com/waystone-mmo/waystone/game/plugins/rpc"

// The movement constants of rpc_contract.json, in metres and seconds.
const (
	TickRate    = rpc.TickRate
	WalkSpeed   = rpc.WalkSpeed
	SprintSpeed = rpc.SprintSpeed
	JumpSpeed   = rpc.JumpSpeed
	Gravity     = rpc.Gravity
	MaxSlope    = rpc.MaxSlope
	StepDown    = rpc.StepDown
	BodyRadius  = rpc.BodyRadius
	WadeDepth   = rpc.WadeDepth
)
