package contract

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Check compares the contract at name with the files generated from it. It
// returns a line for each disagreement, which names the method if there is one.
func Check(name string) (problems []string, err error) {
	out, err := load(name)
	if err != nil {
		return nil, err
	}
	for _, f := range out.files {
		text, err := out.read(f.path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			problems = append(problems, f.path+" is missing")
		case err != nil:
			return nil, err
		case text != f.text:
			problems = append(problems, explain(f, text)...)
		}
	}
	for _, leftover := range out.leftovers {
		problems = append(problems, leftover+" belongs to nothing in the contract")
	}
	return problems, nil
}

// explain says how text differs from the file that the contract wants.
func explain(f file, text string) []string {
	want, got := parts(f, f.text), parts(f, text)
	all := maps.Clone(want)
	maps.Copy(all, got)
	var problems []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch {
		case got[name] == "":
			problems = append(problems, fmt.Sprintf("%s lacks %s", f.path, name))
		case want[name] == "":
			problems = append(problems, fmt.Sprintf("%s has %s, which is not in the contract", f.path, name))
		case want[name] != got[name]:
			problems = append(problems, fmt.Sprintf("%s disagrees with the contract about %s", f.path, name))
		}
	}
	if problems == nil {
		return []string{f.path + " is not what the contract generates"}
	}
	return problems
}

// A layout says how to cut a kind of file into blocks, and finds the name of
// the method that a block is about.
type layout struct {
	separator string
	subject   *regexp.Regexp
}

var (
	groupLayouts = map[string]layout{
		".go": {"\n\n", regexp.MustCompile(`Name: +"([a-z]\w*)",\n|(?:Handle|Call)\(\w+, "(\w+)"`)},
		".gd": {"\n\n", regexp.MustCompile(`(?:func (?:send_)?|signal on_)(\w+)`)},
	}
	otherLayouts = map[string]layout{
		".md": {"\n", regexp.MustCompile("^\\| `([\\w.]+)")},
	}
)

// parts gathers a file's text by the method that it is about.
func parts(f file, text string) map[string]string {
	layouts, prefix := otherLayouts, ""
	if f.group != "" {
		layouts, prefix = groupLayouts, f.group+"."
	}
	parts := map[string]string{}
	l, ok := layouts[path.Ext(f.path)]
	if !ok {
		return parts
	}
	for block := range strings.SplitSeq(text, l.separator) {
		// A method added by hand may have no blank line before it, so a block
		// can be about several.
		for _, match := range l.subject.FindAllStringSubmatch(block, -1) {
			parts[prefix+strings.Join(match[1:], "")] += strings.TrimSpace(block)
		}
	}
	delete(parts, prefix+"_init") // a script's hash, which changes with any method
	return parts
}
