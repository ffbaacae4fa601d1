package movement

import "time"

// A Profile is the numbers of one way to move, such as on foot or mounted.
// docs/movement.md explains each. It never changes once the content has loaded.
type Profile struct {
	// Name is empty for the base profile, and Index is 0.
	Name  string
	Index uint8

	// Speeds are in metres a second.
	WalkSpeed   float64 `content:"walk_speed,client,min=0,max=50"`
	SprintSpeed float64 `content:"sprint_speed,client,min=0,max=50"`
	// Acceleration is 0 for a body that changes speed at once.
	Acceleration float64 `content:"acceleration,client,min=0,max=1000"`
	AirControl   float64 `content:"air_control,client,min=0,max=1"`
	JumpSpeed    float64 `content:"jump_speed,client,min=0,max=50"`
	AirJumps     int     `content:"air_jumps,client,min=0,max=100"`
	Gravity      float64 `content:"gravity,client,min=0.1,max=200"`

	MaxSlope float64 `content:"max_slope,client,min=0.1,max=3"`
	StepUp   float64 `content:"step_height,client,min=0,max=2"`
	StepDown float64 `content:"step_down,client,min=0,max=2"`
	// The island looks for trunks only as far as the greatest Radius.
	Radius float64 `content:"body_radius,client,min=0.1,max=1.5"`
	Height float64 `content:"body_height,client,min=0.2,max=10"`

	WadeDepth float64 `content:"wade_depth,client,min=0.1,max=10"`
	// SwimSpeed is 0 for a body that is as fast in water as on land.
	SwimSpeed  float64 `content:"swim_speed,client,min=0,max=50"`
	Dive       bool    `content:"dive,client"`
	FloatSpeed float64 `content:"float_speed,client,min=0,max=50"`

	// FlySpeed and DashSpeed are 0 for a body that lacks the move.
	FlySpeed     float64       `content:"fly_speed,client,min=0,max=50"`
	DashSpeed    float64       `content:"dash_speed,client,min=0,max=50"`
	DashTime     time.Duration `content:"dash_time,client,min=50ms,max=5s"`
	DashCooldown time.Duration `content:"dash_cooldown,client,min=0,max=30m"`

	// Settings has the numbers of each of the game's own moves that the profile
	// has, and Moves has the same in order of name.
	Settings map[string]map[string]float64 `content:"moves,client,min=-1000000,max=1000000"`
	Moves    []Move

	// TickRate is here so that content may state it. It cannot be changed.
	TickRate int `content:"tick_rate,min=20,max=20"`
}

// Default is the profile of a game whose content says nothing of movement.
var Default = Profile{
	WalkSpeed: 5, SprintSpeed: 8, AirControl: 1, JumpSpeed: 7, Gravity: 20,
	MaxSlope: 1, StepUp: 0.5, StepDown: 0.5, Radius: 0.4, Height: 1.8,
	WadeDepth: 1, FloatSpeed: 1, DashTime: 200 * time.Millisecond, DashCooldown: time.Second,
}

func orDefault(p *Profile) *Profile {
	if p == nil {
		return &Default
	}
	return p
}

// Steps returns the number of steps that last at least d.
func Steps(d time.Duration) int64 { return int64((d + Step - 1) / Step) }
