% An operator that refuses everything, on the empty base. Rule 0 covers no point.
% Expect: least(success,k,1,1) least(weak_success,k,1,1) least(proxy_success,k,1,1) least(weak_proxy_success,k,1,1)
input(0;1). allows((0;1),sell). covers(1,red).
start(k). content(k,empty).
revised(k,(0;1),k).
