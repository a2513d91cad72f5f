package oven

// Oven bakes.
type Oven struct {
	*base.Appliance
	Tray *Tray
	door int
}

// Deprecated: use Bake.
func (o *Oven) Cook(loaves ...Loaf) {}
func (o *Oven) Bake(loaf Loaf, a, b int) (*Loaf, error) {}

type Heater interface {
	io.Closer
	Heat()
}
type Mode string
type Stove = other.Stove

const Fast Mode = "fast"

func routes() {
	v1 := r.Group("/v1")
	v1.GET("/loaves", list)
	mux.HandleFunc("POST /trays", add)
}
