/* An ENet peer built on libenet, which sends every packet back as it came.
 *
 *   echo         listens on a free loopback port, and prints it
 *   echo PORT    connects to that port as Godot would, with 7 as its data
 *
 * It disconnects when sent "bye", and exits with 0 once disconnected. */
#include <enet/enet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
	ENetAddress address = {0};
	if (enet_initialize() != 0 || enet_address_set_host_ip(&address, "127.0.0.1") != 0) return 1;
	ENetHost *host = enet_host_create(&address, 4, 0, 0, 0);
	if (host == NULL) return 1;
	if (argc > 1) {
		address.port = atoi(argv[1]);
		if (enet_host_connect(host, &address, 255, 7) == NULL) return 1;
	} else {
		printf("%d\n", host->address.port);
		fflush(stdout);
	}

	ENetEvent event;
	while (enet_host_service(host, &event, 5) >= 0) {
		if (event.type == ENET_EVENT_TYPE_CONNECT) enet_peer_timeout(event.peer, 0, 60000, 60000);
		if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
			enet_host_flush(host);
			return 0;
		}
		if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
		ENetPacket *in = event.packet;
		if (in->dataLength == 3 && memcmp(in->data, "bye", 3) == 0) {
			enet_peer_disconnect(event.peer, 0);
		} else {
			enet_uint32 flags = in->flags & (ENET_PACKET_FLAG_RELIABLE | ENET_PACKET_FLAG_UNSEQUENCED);
			flags |= ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
			if (enet_peer_send(event.peer, event.channelID, enet_packet_create(in->data, in->dataLength, flags)) != 0) return 1;
		}
		enet_packet_destroy(in);
	}
	return 1;
}
