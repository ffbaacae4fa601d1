// Package scaffold writes a studio's own server, for "waystone new".
package scaffold
