// Runs bluemonday for the report benchmark. The protocol is in ../../benches/report/peer.rs.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/microcosm-cc/bluemonday"
)

func version() string {
	build, _ := debug.ReadBuildInfo()
	for _, module := range build.Deps {
		if strings.HasSuffix(module.Path, "/bluemonday") {
			return fmt.Sprintf("bluemonday %s (Go %s)",
				strings.TrimPrefix(module.Version, "v"), strings.TrimPrefix(build.GoVersion, "go"))
		}
	}
	panic("build this as a module, so that it knows bluemonday's version")
}

func reply(message any) {
	if err := json.NewEncoder(os.Stdout).Encode(message); err != nil {
		log.Fatal(err)
	}
}

func main() {
	policy := bluemonday.UGCPolicy()
	requests := json.NewDecoder(os.Stdin)
	reply(version())

	var bodies []string
	for {
		var request []string
		if err := requests.Decode(&request); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if request != nil {
			bodies = request
			outputs := make([]string, len(bodies))
			for i, body := range bodies {
				outputs[i] = policy.Sanitize(body)
			}
			reply(outputs)
			continue
		}
		bytes, started := 0, time.Now()
		for _, body := range bodies {
			bytes += len(policy.Sanitize(body))
		}
		reply(map[string]any{"seconds": time.Since(started).Seconds(), "output_bytes": bytes})
	}
}
