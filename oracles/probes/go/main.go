// The probe for Go's regexp package (docs/probe-protocol.md).
package main

import (
	"bufio"
	"encoding/hex"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"regexp/syntax"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"unicode"
)

// The package takes its flags only inline.
var prefixes = map[string]string{"ignore-case": "(?i)", "multiline": "(?m)", "dotall": "(?s)"}

func decode(field string) string {
	text, err := hex.DecodeString(field)
	if err != nil {
		log.Fatal(err)
	}
	return string(text)
}

func describe(err error) string {
	class := "error"
	var refusal *syntax.Error
	if errors.As(err, &refusal) {
		class = strings.ReplaceAll(string(refusal.Code), " ", "-")
	}
	return fmt.Sprintf("%s %x", class, err.Error())
}

func search(regex *regexp.Regexp, subject, start string, all bool) string {
	if start != "0" {
		return "unsupported" // slicing the subject would hide the earlier text from assertions
	}
	var offsets []int
	if all {
		for _, span := range regex.FindAllStringIndex(subject, -1) {
			offsets = append(offsets, span...)
		}
	} else {
		offsets = regex.FindStringSubmatchIndex(subject)
	}
	if offsets == nil {
		return "-"
	}
	numbers := make([]string, len(offsets))
	for i, offset := range offsets {
		numbers[i] = strconv.Itoa(offset)
	}
	return strings.Join(numbers, ",")
}

func answer(flags []string, start, pattern string, subjects []string) string {
	all := false
	for _, flag := range flags {
		pattern = prefixes[flag] + pattern
		all = all || flag == "all"
	}
	regex, err := regexp.Compile(pattern)
	if err != nil {
		return "refused " + describe(err)
	}
	fields := make([]string, len(subjects))
	for i, subject := range subjects {
		fields[i] = search(regex, decode(subject), start, all)
	}
	return strings.Join(fields, "\t")
}

func main() {
	debug.SetGCPercent(800) // next to nothing stays live, so the default collects all the time
	version := strings.TrimPrefix(runtime.Version(), "go")
	fmt.Printf("build\tversion=%s\tunicode=%s\toffsets=bytes\n", version, unicode.Version)
	input := bufio.NewScanner(os.Stdin)
	input.Buffer(make([]byte, 1<<16), math.MaxInt)
	for input.Scan() {
		request := strings.Split(input.Text(), "\t")
		fields := answer(strings.Split(request[1], ","), request[2], decode(request[3]), request[4:])
		fmt.Printf("%s\t%s\n", request[0], fields)
	}
	if err := input.Err(); err != nil {
		log.Fatal(err)
	}
}
