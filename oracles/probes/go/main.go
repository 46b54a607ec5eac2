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

const offers = "longest,with-groups,test,names,replace,split"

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

func spans(offsets []int) string {
	numbers := make([]string, len(offsets))
	for i, offset := range offsets {
		numbers[i] = strconv.Itoa(offset)
	}
	return strings.Join(numbers, ",")
}

func replace(regex *regexp.Regexp, subject, template string, all bool) string {
	if all {
		return regex.ReplaceAllString(subject, template)
	}
	match := regex.FindStringSubmatchIndex(subject)
	if match == nil {
		return subject
	}
	return subject[:match[0]] + string(regex.ExpandString(nil, template, subject, match)) + subject[match[1]:]
}

// The empty string means no match.
func search(regex *regexp.Regexp, subject string, flags map[string]string) string {
	has := func(flag string) bool { _, found := flags[flag]; return found }
	var field strings.Builder
	switch {
	case has("replace"):
		fmt.Fprintf(&field, "=%x", replace(regex, subject, decode(flags["template"]), has("all")))
	case has("split"):
		limit, err := strconv.Atoi(flags["limit"])
		if err != nil {
			limit = -1
		}
		field.WriteString("=")
		for _, piece := range regex.Split(subject, limit) {
			fmt.Fprintf(&field, "%x;", piece)
		}
	case has("test"):
		if regex.MatchString(subject) {
			return "+"
		}
	case has("with-groups"):
		for _, match := range regex.FindAllStringSubmatchIndex(subject, -1) {
			field.WriteString(spans(match) + ";")
		}
	case has("all"):
		var offsets []int
		for _, span := range regex.FindAllStringIndex(subject, -1) {
			offsets = append(offsets, span...)
		}
		return spans(offsets)
	default:
		match := regex.FindStringSubmatchIndex(subject)
		if match == nil || !has("names") {
			return spans(match)
		}
		field.WriteString(spans(match[:2]))
		for _, name := range strings.FieldsFunc(flags["groups"], func(r rune) bool { return r == ':' }) {
			group := regex.SubexpIndex(name)
			if group < 0 {
				return "error no-such-group"
			}
			field.WriteString("," + spans(match[2*group:2*group+2]))
		}
	}
	return field.String()
}

func answer(options []string, start, pattern string, subjects []string) string {
	flags := map[string]string{}
	for _, option := range options {
		flag, value, _ := strings.Cut(option, "=")
		flags[flag] = value
		pattern = prefixes[flag] + pattern
	}
	regex, err := regexp.Compile(pattern)
	if err != nil {
		return "refused " + describe(err)
	}
	if _, longest := flags["longest"]; longest {
		regex.Longest()
	}
	fields := make([]string, len(subjects))
	for i, subject := range subjects {
		if start != "0" {
			fields[i] = "unsupported" // slicing the subject would hide the earlier text from assertions
		} else if fields[i] = search(regex, decode(subject), flags); fields[i] == "" {
			fields[i] = "-"
		}
	}
	return strings.Join(fields, "\t")
}

func main() {
	debug.SetGCPercent(800) // next to nothing stays live, so the default collects all the time
	version := strings.TrimPrefix(runtime.Version(), "go")
	fmt.Printf("build\tversion=%s\tunicode=%s\toffsets=bytes\toffers=%s\n", version, unicode.Version, offers)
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
