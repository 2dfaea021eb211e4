package cli

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/remote"
	"github.com/syncwaves/function-sync-waves/internal/simulate/rollouttest"
)

// allowedFunctions leaves out what a file may not make us do by itself: start a
// program, or send a request and its credentials to another machine.
func (c *inputFlags) allowedFunctions(functions map[string]string, place message.Place) (allowed map[string]string, notRun []finding.Finding) {
	allowed = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		// One that doesn't parse is reported when it is opened.
		_, target, err := remote.ParseFlag(name + "=" + functions[name])
		if err != nil || c.AllowPrograms || target.IsLoopback() {
			allowed[name] = functions[name]
			continue
		}
		notRun = append(notRun, finding.Unchecked.At(place, "%s isn't run for %s. If you trust this file, pass --allow-programs.", target, name))
	}
	return allowed, notRun
}

// flagsOf returns the flags that give the same as a test's or the settings' inputs.
func flagsOf(in rollouttest.Inputs) (fileFlags, error) {
	flags := fileFlags{
		XRD: in.XRD, Schemas: in.Schemas, Templates: in.Templates, DefaultOptions: in.DefaultOptions,
		ObservedResources: in.ObservedResources, RequiredResources: in.RequiredResources, FunctionCredentials: in.FunctionCredentials,
		ContextFiles: in.ContextFiles, ContextValues: map[string]string{},
	}
	for _, name := range slices.Sorted(maps.Keys(in.Functions)) {
		flags.Function = append(flags.Function, name+"="+in.Functions[name])
	}
	for key, v := range in.ContextValues {
		text, err := json.Marshal(v)
		if err != nil {
			return fileFlags{}, err
		}
		flags.ContextValues[key] = string(text)
	}
	return flags, nil
}

// over adds other flags to these. Where only one can count, it is this one.
func (f fileFlags) over(under fileFlags) fileFlags {
	both := fileFlags{
		XRD:                 slices.Concat(f.XRD, under.XRD),
		Schemas:             slices.Concat(f.Schemas, under.Schemas),
		ObservedResources:   slices.Concat(f.ObservedResources, under.ObservedResources),
		RequiredResources:   slices.Concat(f.RequiredResources, under.RequiredResources),
		FunctionCredentials: slices.Concat(f.FunctionCredentials, under.FunctionCredentials),
		Templates:           cmp.Or(f.Templates, under.Templates),
		Statuses:            cmp.Or(f.Statuses, under.Statuses),
		DefaultOptions:      cmp.Or(f.DefaultOptions, under.DefaultOptions),
		Function:            slices.Clone(f.Function),
		ContextFiles:        map[string]string{},
		ContextValues:       map[string]string{},
	}
	for _, flag := range under.Function {
		name, _, _ := strings.Cut(flag, "=")
		if !slices.ContainsFunc(f.Function, func(own string) bool { return strings.HasPrefix(own, name+"=") }) {
			both.Function = append(both.Function, flag)
		}
	}
	maps.Copy(both.ContextFiles, under.ContextFiles)
	maps.Copy(both.ContextFiles, f.ContextFiles)
	maps.Copy(both.ContextValues, under.ContextValues)
	maps.DeleteFunc(both.ContextValues, func(key, _ string) bool { return f.ContextFiles[key] != "" })
	maps.Copy(both.ContextValues, f.ContextValues)
	return both
}
