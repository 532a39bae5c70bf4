/*
 * No descriptor of the module's is a socket: preview 1 has no way to make one, and a standard stream that is one
 * appears as a pipe does. That leaves the four functions on sockets with the same answer.
 */

static int refuse_socket(request *call) {
    next_descriptor(call, 0);
    return call->error ? call->error : ENOTSOCK;
}
