/**
 * Channel arguments for every gRPC client of Temporal. Without them it obeys `http_proxy`, even for loopback, while the
 * worker's native connection never does.
 */
export const DIRECT = { 'grpc.enable_http_proxy': 0 };
