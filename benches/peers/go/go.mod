module fumehood-bench-peer

go 1.21

require github.com/microcosm-cc/bluemonday v1.0.26

require (
	github.com/aymerick/douceur v0.2.0 // indirect
	github.com/gorilla/css v1.0.1 // indirect
	golang.org/x/net v0.27.0 // indirect
)
