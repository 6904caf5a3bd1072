# The Gateway and its session cluster. The three ports are filled in for each start.
jobmanager.rpc.port: %d
rest.port: %d
sql-gateway.endpoint.rest.port: %d

jobmanager.rpc.address: 127.0.0.1
jobmanager.bind-host: 127.0.0.1
rest.address: 127.0.0.1
rest.bind-address: 127.0.0.1
taskmanager.host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1
sql-gateway.endpoint.rest.address: 127.0.0.1
sql-gateway.endpoint.rest.bind-address: 127.0.0.1

execution.target: remote
sql-gateway.session.idle-timeout: 1 d
taskmanager.numberOfTaskSlots: 16
# A TaskManager that is up before its JobManager would otherwise wait ten seconds.
cluster.registration.error-delay: 100 ms

# What Flink's scripts derive from their default process size.
taskmanager.cpu.cores: 16
taskmanager.memory.task.heap.size: 384m
taskmanager.memory.task.off-heap.size: 0m
taskmanager.memory.framework.heap.size: 128m
taskmanager.memory.framework.off-heap.size: 128m
taskmanager.memory.managed.size: 512m
taskmanager.memory.network.min: 128m
taskmanager.memory.network.max: 128m
taskmanager.memory.jvm-metaspace.size: 256m
taskmanager.memory.jvm-overhead.min: 192m
taskmanager.memory.jvm-overhead.max: 192m
