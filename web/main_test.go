package web_test

import (
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestMain(m *testing.M) { apptest.RunOverlapped(m) }
