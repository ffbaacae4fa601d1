// Package storyteller is the stock plugin for NPCs whose stories come from a
// language model, through any server that has OpenAI's chat completions API.
//
// Players pick from the content's topics, so nothing that they type reaches the
// model. Whenever no model is set, a limit is reached or the model fails, the
// NPC tells one of its written stories.
package storyteller
