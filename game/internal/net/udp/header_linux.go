package udp

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

type mmsghdr struct {
	unix.Msghdr
	length uint32
}

// A control is one packet-info message. The IPv4 form is shorter, and overlays
// the IPv6 one.
type control struct {
	unix.Cmsghdr
	info unix.Inet6Pktinfo
}

func (c *control) info4() *unix.Inet4Pktinfo { return (*unix.Inet4Pktinfo)(unsafe.Pointer(&c.info)) }

// A sysBatch is a batch as the kernel wants it.
type sysBatch struct {
	headers  [BatchSize]mmsghdr
	vectors  [BatchSize]unix.Iovec
	names    [BatchSize]unix.RawSockaddrInet6 // or the shorter IPv4 form
	controls [BatchSize]control
}

func (b *sysBatch) name4(i int) *unix.RawSockaddrInet4 {
	return (*unix.RawSockaddrInet4)(unsafe.Pointer(&b.names[i]))
}

// port returns the bytes of a port, which both forms keep in the same place and
// in network order.
func (b *sysBatch) port(i int) []byte { return (*[2]byte)(unsafe.Pointer(&b.names[i].Port))[:] }

func (b *sysBatch) prepareRead(buffers *[BatchSize][MaxDatagram]byte) {
	if b.headers[0].Iov != nil {
		return
	}
	for i := range b.headers {
		b.point(i, buffers[i][:])
		b.headers[i].Name = (*byte)(unsafe.Pointer(&b.names[i]))
		b.headers[i].Control = (*byte)(unsafe.Pointer(&b.controls[i]))
		b.resetRead(i)
	}
}

// resetRead restores the sizes that the kernel overwrote.
func (b *sysBatch) resetRead(i int) {
	b.headers[i].Namelen = unix.SizeofSockaddrInet6
	b.headers[i].SetControllen(int(unsafe.Sizeof(control{})))
}

func (b *sysBatch) point(i int, data []byte) {
	b.vectors[i].Base = unsafe.SliceData(data)
	b.vectors[i].SetLen(len(data))
	b.headers[i].Msghdr = unix.Msghdr{Iov: &b.vectors[i], Iovlen: 1}
}

// route reads the addresses of a datagram that was received.
func (b *sysBatch) route(i int) Route {
	var remote netip.Addr
	if name := &b.names[i]; name.Family == unix.AF_INET {
		remote = netip.AddrFrom4(b.name4(i).Addr)
	} else if remote = netip.AddrFrom16(name.Addr).Unmap(); name.Scope_id != 0 {
		remote = remote.WithZone(strconv.FormatUint(uint64(name.Scope_id), 10))
	}
	r := Route{Remote: netip.AddrPortFrom(remote, binary.BigEndian.Uint16(b.port(i)))}

	switch c := &b.controls[i]; {
	case b.headers[i].Controllen == 0:
	case c.Level == unix.IPPROTO_IP:
		r.Local = netip.AddrFrom4(c.info4().Spec_dst)
	case c.Level == unix.IPPROTO_IPV6:
		r.Local = netip.AddrFrom16(c.info.Addr).Unmap()
	}
	return r
}

func (b *sysBatch) prepareWrite(i int, d *Datagram, dialled, ipv6 bool) {
	b.point(i, d.Data)
	if dialled {
		return
	}
	h, remote := &b.headers[i], d.Remote.Addr()
	h.Name = (*byte)(unsafe.Pointer(&b.names[i]))
	if ipv6 || !remote.Is4() { // the kernel refuses a family that the socket lacks
		h.Namelen = unix.SizeofSockaddrInet6
		b.names[i] = unix.RawSockaddrInet6{Family: unix.AF_INET6, Addr: remote.As16()}
		if zone := remote.Zone(); zone != "" {
			scope, _ := strconv.ParseUint(zone, 10, 32) // route wrote it
			b.names[i].Scope_id = uint32(scope)
		}
	} else {
		h.Namelen = unix.SizeofSockaddrInet4
		*b.name4(i) = unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: remote.As4()}
	}
	binary.BigEndian.PutUint16(b.port(i), d.Remote.Port())

	if !d.Local.IsValid() {
		return
	}
	c, size := &b.controls[i], unix.SizeofInet6Pktinfo
	if ipv6 {
		c.Level, c.Type, c.info = unix.IPPROTO_IPV6, unix.IPV6_PKTINFO, unix.Inet6Pktinfo{Addr: d.Local.As16()}
	} else {
		c.Level, c.Type, size = unix.IPPROTO_IP, unix.IP_PKTINFO, unix.SizeofInet4Pktinfo
		*c.info4() = unix.Inet4Pktinfo{Spec_dst: d.Local.As4()}
	}
	c.SetLen(unix.CmsgLen(size))
	h.Control = (*byte)(unsafe.Pointer(c))
	h.SetControllen(unix.CmsgSpace(size))
}
