package udp

import (
	"net"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A waiter parks a goroutine until a socket is readable. The runtime polls a
// private epoll set, in which the socket is armed only during a wait. So a
// reader that drains the socket on a timer is never woken by a datagram.
type waiter struct {
	// epoll is made by the first wait: a client that only polls needs none.
	epoll atomic.Pointer[os.File]
	raw   syscall.RawConn
	set   int // epoll's descriptor
	woken atomic.Bool
}

func (m *mmsg) wait(d time.Duration) {
	epoll, err := m.arm()
	if err != nil { // closed, or out of descriptors: fall back on polling
		time.Sleep(min(d, time.Millisecond))
		return
	}
	// The deadline is set before the flag is read, and wake does the opposite,
	// so no wake-up is lost between them.
	_ = epoll.SetReadDeadline(time.Now().Add(d))
	if m.woken.Load() || m.raw.Read(fired) != nil {
		m.disarm() // as firing would have done
	}
	m.woken.Store(false)
}

func fired(epoll uintptr) bool {
	var events [1]unix.EpollEvent
	n, _ := unix.EpollWait(int(epoll), events[:], 0)
	return n != 0
}

func (m *mmsg) arm() (*os.File, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.fd < 0 {
		return nil, net.ErrClosed
	}
	event := unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLONESHOT}
	if epoll := m.epoll.Load(); epoll != nil {
		return epoll, unix.EpollCtl(m.set, unix.EPOLL_CTL_MOD, m.fd, &event)
	}
	set, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	_ = unix.SetNonblock(set, true) // tells os.NewFile to use the runtime's poller
	epoll := os.NewFile(uintptr(set), "epoll")
	if m.raw, err = epoll.SyscallConn(); err == nil {
		err = unix.EpollCtl(set, unix.EPOLL_CTL_ADD, m.fd, &event)
	}
	if err != nil {
		_ = epoll.Close()
		return nil, err
	}
	m.set = set
	m.epoll.Store(epoll)
	return epoll, nil
}

func (m *mmsg) disarm() {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.fd >= 0 {
		_ = unix.EpollCtl(m.set, unix.EPOLL_CTL_MOD, m.fd, &unix.EpollEvent{Events: unix.EPOLLONESHOT})
	}
}

func (w *waiter) wake() {
	if w.woken.Swap(true) {
		return
	}
	if epoll := w.epoll.Load(); epoll != nil {
		_ = epoll.SetReadDeadline(time.Unix(1, 0))
	}
}

func (w *waiter) endWaiting() {
	if epoll := w.epoll.Swap(nil); epoll != nil {
		_ = epoll.Close()
	}
}
