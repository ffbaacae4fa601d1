package session

// Refused implements zone.Client.
func (s *Session) Refused(action uint32, message string) {
	s.send(refusedMethod, int64(action), message)
}
