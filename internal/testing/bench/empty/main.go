// Command empty is the yardstick: the least that a Go process costs.
package main

func main() {}
