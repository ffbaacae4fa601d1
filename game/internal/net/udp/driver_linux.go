package udp

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// sendWaitMillis is how long one write waits for room in the send buffer before
// it drops the rest of its batch.
const sendWaitMillis = 2

// mmsg is the driver for Linux.
type mmsg struct {
	// mu keeps close from releasing fd while a call uses it.
	mu sync.RWMutex
	fd int // -1 once closed

	ipv6, dialled, wildcard bool
	waiter
}

// newDriver takes the descriptor over from conn, and so out of the runtime's
// poller.
func newDriver(conn *net.UDPConn) (driver, error) {
	defer func() { _ = conn.Close() }()
	local := conn.LocalAddr().(*net.UDPAddr).AddrPort().Addr()
	m := &mmsg{dialled: conn.RemoteAddr() != nil, wildcard: local.Unmap().IsUnspecified()}
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	var dupErr error
	err = raw.Control(func(fd uintptr) { m.fd, dupErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	if err := cmp.Or(err, dupErr); err != nil {
		return nil, fmt.Errorf("take over UDP socket: %w", err)
	}
	if err := m.configure(); err != nil {
		_ = unix.Close(m.fd)
		return nil, fmt.Errorf("configure UDP socket: %w", err)
	}
	return m, nil
}

func (m *mmsg) configure() error {
	family, err := unix.GetsockoptInt(m.fd, unix.SOL_SOCKET, unix.SO_DOMAIN)
	m.ipv6 = family == unix.AF_INET6
	if err != nil || m.dialled {
		return err
	}
	// These pass the system's cap, and fail without CAP_NET_ADMIN.
	_ = unix.SetsockoptInt(m.fd, unix.SOL_SOCKET, unix.SO_RCVBUFFORCE, WantedBuffer)
	_ = unix.SetsockoptInt(m.fd, unix.SOL_SOCKET, unix.SO_SNDBUFFORCE, WantedBuffer)
	switch {
	case !m.wildcard:
		return nil
	case m.ipv6: // covers the IPv4 side of a dual-stack socket too
		return unix.SetsockoptInt(m.fd, unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1)
	}
	return unix.SetsockoptInt(m.fd, unix.IPPROTO_IP, unix.IP_PKTINFO, 1)
}

// call runs recvmmsg or sendmmsg. They do not block, so the scheduler need not
// be told: it would hand the processor to another thread in mid-batch.
func (m *mmsg) call(trap uintptr, headers []mmsghdr) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(trap, uintptr(m.fd),
		uintptr(unsafe.Pointer(&headers[0])), uintptr(len(headers)), unix.MSG_DONTWAIT, 0, 0)
	return int(n), errno
}

func (m *mmsg) read(in *Inbox) (int, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.fd < 0 {
		return 0, net.ErrClosed
	}
	in.sys.prepareRead(&in.buffers)
	n, errno := m.call(unix.SYS_RECVMMSG, in.sys.headers[:])
	switch errno {
	case 0:
	case unix.EBADF, unix.EFAULT, unix.EINVAL, unix.ENOSYS, unix.EPERM:
		return 0, os.NewSyscallError("recvmmsg", errno)
	default: // nothing to read, or an ICMP error, which concerns one datagram only
		return 0, nil
	}
	for i := range n {
		h := &in.sys.headers[i]
		size := h.length
		if h.Flags&unix.MSG_TRUNC != 0 {
			size = 0
		}
		in.datagrams[i] = Datagram{in.sys.route(i), in.buffers[i][:size]}
		in.sys.resetRead(i)
	}
	return n, nil
}

func (m *mmsg) write(out *Outbox) (datagrams, bytes int) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.fd < 0 {
		return 0, 0
	}
	for i := range out.count {
		out.sys.prepareWrite(i, &out.datagrams[i], m.dialled, m.ipv6)
	}
	waited := false
	for rest := out.sys.headers[:out.count]; len(rest) > 0; {
		n, errno := m.call(unix.SYS_SENDMMSG, rest)
		switch {
		case errno == 0:
			for i := range n {
				bytes += int(rest[i].length)
			}
			datagrams, rest = datagrams+n, rest[n:]
		case errno != unix.EAGAIN: // one bad destination must not cost the others theirs
			rest = rest[1:]
		case waited:
			return datagrams, bytes
		default:
			waited = true
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(m.fd), Events: unix.POLLOUT}}, sendWaitMillis)
		}
	}
	return datagrams, bytes
}

// memory returns one of the kernel's SK_MEMINFO figures, or 0.
func (m *mmsg) memory(field int) uint32 {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var info [unix.SK_MEMINFO_VARS]uint32
	size := uint32(unsafe.Sizeof(info))
	_, _, _ = unix.Syscall6(unix.SYS_GETSOCKOPT, uintptr(m.fd), unix.SOL_SOCKET, unix.SO_MEMINFO,
		uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size)), 0)
	return info[field]
}

// The kernel doubles what it is asked for, to allow for its own overhead.
func (m *mmsg) receiveBuffer() int { return int(m.memory(unix.SK_MEMINFO_RCVBUF)) / 2 }
func (m *mmsg) overflows() uint64  { return uint64(m.memory(unix.SK_MEMINFO_DROPS)) }

func (m *mmsg) close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.fd < 0 {
		return net.ErrClosed
	}
	fd := m.fd
	m.fd = -1
	m.endWaiting()
	return unix.Close(fd)
}
