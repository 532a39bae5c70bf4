/*
 * No descriptor of the module's is a socket: preview 1 has no way to make one, and a standard stream that is one
 * appears as a pipe does. That leaves the four functions on sockets with the same answer.
 */

static inline int sinter_wasi_refuse_socket(sinter_wasi_request *call) {
    sinter_wasi_next_descriptor(call, 0);
    return call->error ? call->error : ENOTSOCK;
}
