// Package bus carries short-lived messages between Waystone's processes: chat,
// live figures and wake-ups. Delivery is at most once, so anything that must
// not be lost goes through a table instead.
package bus

// A Bus delivers each message to every subscriber of its topic, in this
// process and in others. It is safe for concurrent use.
type Bus interface {
	// Publish queues payload and returns at once, so a zone may call it. When
	// the queue is full the message is dropped and counted. The bus keeps
	// payload.
	Publish(topic string, payload []byte)

	// Subscribe calls deliver for each message on topic, one at a time and in
	// each publisher's order, until cancel is called. deliver must not block
	// or change the payload.
	Subscribe(topic string, deliver func(payload []byte)) (cancel func())
}
