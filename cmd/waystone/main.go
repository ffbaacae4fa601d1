// Command waystone is the stock server: Waystone with the sample game's plugins.
package main

import "github.com/waystone-mmo/waystone"

func main() {
	waystone.Main()
}
