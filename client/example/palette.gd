extends RefCounted
## Turns a character's look, which is only a number to the server, into colours.
## The lists' lengths share no factor, so the next look changes all three.

const _TUNICS: Array[String] = ["3569b0", "b8433a", "3f8f5c", "d79b2e", "7a4fa8", "2b9aa3", "d9d2c0"]
const _SKINS: Array[String] = ["d6a67e", "a06a46", "dbb596", "6f452c"]
const _HAIRS: Array[String] = ["4d301c", "1d1a1c", "d9b25c", "2e211b", "a8482a"]

## The number of different looks.
const LOOKS := 7 * 4 * 5


static func tunic(look: int) -> Color:
	return Color(_TUNICS[posmod(look, _TUNICS.size())])


static func skin(look: int) -> Color:
	return Color(_SKINS[posmod(look, _SKINS.size())])


static func hair(look: int) -> Color:
	return Color(_HAIRS[posmod(look, _HAIRS.size())])
