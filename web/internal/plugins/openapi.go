package plugins

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/web/internal/openapi"
)

type object = map[string]any

// OpenAPI describes the calls, as a part of the port's document.
func (rs *Routes) OpenAPI() ([]byte, error) {
	paths := map[string]object{}
	for _, route := range rs.all {
		if route.Kind != gameinfo.CallRoute {
			continue
		}
		if paths[route.Path] == nil {
			paths[route.Path] = object{}
		}
		paths[route.Path][strings.ToLower(route.Method)] = rs.operation(route)
	}
	document, err := json.Marshal(object{"paths": paths})
	if err != nil {
		return nil, fmt.Errorf("describe the plugins' calls: %w", err)
	}
	return document, nil
}

func (rs *Routes) operation(route *gameinfo.Route) object {
	reply := object{"description": "Done."}
	if route.Out != nil {
		reply["content"] = jsonOf(openapi.Schema(route.Out))
	}
	operation := object{
		"operationId": operationID(route), "summary": route.Summary, "tags": []string{route.Plugin},
		"parameters": parameters(route),
		"responses":  object{strconv.Itoa(route.Status): reply, "default": object{"$ref": "#/components/responses/Problem"}},
	}
	if !readsQuery(route) && route.In.NumField() > 0 {
		operation["requestBody"] = object{"content": jsonOf(openapi.Schema(route.In))}
	}
	if route.Role == "" {
		operation["security"] = []any{}
	}
	if rs.admin {
		operation["x-role"] = route.Role
	}
	return operation
}

func jsonOf(schema object) object { return object{"application/json": object{"schema": schema}} }

// operationID turns "POST /guilds/{guild}/bank" into "postGuildsByGuildBank".
func operationID(route *gameinfo.Route) string {
	var id strings.Builder
	id.WriteString(strings.ToLower(route.Method))
	for segment := range strings.SplitSeq(gameinfo.PathParameter.ReplaceAllString(route.Path, "by/$1")[1:], "/") {
		id.WriteString(strings.ToUpper(segment[:1]) + segment[1:])
	}
	return id.String()
}

func parameters(route *gameinfo.Route) []object {
	all := []object{}
	for _, name := range gameinfo.PathParameter.FindAllStringSubmatch(route.Path, -1) {
		all = append(all, object{"name": name[1], "in": "path", "required": true, "schema": object{"type": "string"}})
	}
	if readsQuery(route) {
		for _, member := range openapi.Members(route.In) {
			all = append(all, object{"name": member.Name, "in": "query", "required": member.Required, "schema": member.Schema})
		}
	}
	if route.Paged {
		for _, name := range []string{"Search", "Cursor", "Limit"} {
			all = append(all, object{"$ref": "#/components/parameters/" + name})
		}
	}
	if route.Changes() {
		all = append(all, object{
			"name": keyHeader, "in": "header", "schema": object{"type": "string"},
			"description": "Any unique text. The same call with the same key is carried out once.",
		})
	}
	return all
}
