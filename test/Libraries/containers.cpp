// RUN: %check_flow %s
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <deque>
#include <list>
#include <map>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

static const float One = 1;

static float *onDevice() {
  float *memory;
  cudaMalloc(&memory, 4 * sizeof(float));
  cudaMemset(memory, 0, 4 * sizeof(float));
  return memory;
}

void growthEndsOldPointers(float *device) {
  std::vector<float> grown(4), reserved(4);
  reserved.reserve(8);
  const float *old = grown.data(), *kept = reserved.data();
  grown.push_back(1);
  reserved.resize(8);
  cublasSetVector(5, sizeof(float), grown.data(), 1, device, 1);
  cublasSetVector(8, sizeof(float), kept, 1, device, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  cublasSetVector(4, sizeof(float), old, 1, device, 1);
}

void growthThatMayFit(std::vector<float> &given, int count, float *device) {
  std::vector<float> own(4);
  const float *first = given.data(), *second = own.data();
  given.push_back(1);
  own.resize(count);
  cublasSetVector(1, sizeof(float), first, 1, device, 1);
  cublasSetVector(1, sizeof(float), second, 1, device, 1);
}

void lists(cublasHandle_t h) {
  float host[4] = {};
  std::list<float *> list;
  list.push_back(onDevice());
  list.push_back(host);
  cublasSscal(h, 4, &One, list.front(), 1);
  for (float *each : list)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
    cublasSscal(h, 4, &One, each, 1);
  list.pop_back();
  cublasSscal(h, 4, &One, list.back(), 1);
  std::deque<float *> queue{host};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  cublasSscal(h, 4, &One, queue[0], 1);
}

static float *&lookUp(std::map<std::string, float *> &table, const std::string &name) {
  return table[name];
}

void textsAsKeys(cublasHandle_t h) {
  float host[4] = {};
  std::map<std::string, float *> table;
  // These two have the same 32-bit DJB hash.
  lookUp(table, "Ez") = onDevice();
  table["FY"] = host;
  cublasSscal(h, 4, &One, table["Ez"], 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  cublasSscal(h, 4, &One, lookUp(table, "FY"), 1);
}

void changedText(cublasHandle_t h) {
  float host[4] = {};
  std::map<std::string, float *> table;
  table["a"] = host;
  table["ab"] = onDevice();
  std::string name = "a";
  name += "b";
  cublasSscal(h, 4, &One, table[name], 1);
}

void findAndEmplace(cublasHandle_t h) {
  float host[4] = {};
  std::unordered_map<int, float *> table;
  table.emplace(1, onDevice());
  table.emplace(2, &host[0]);
  if (table.count(3))
    cublasSscal(h, 4, &One, host, 1);
  if (const auto found = table.find(2); found != table.end())
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
    cublasSscal(h, 4, &One, found->second, 1);
}

void containersAsValues(float *device) {
  std::map<int, std::vector<float>> table;
  table[1].resize(4);
  cublasSetVector(4, sizeof(float), table[1].data(), 1, device, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-buffer-overrun]
  cublasSetVector(5, sizeof(float), table.at(1).data(), 1, device, 1);
}

struct OnDevice {
  float *memory = onDevice();
  float *data() { return memory; }
};

void variants(cublasHandle_t h) {
  std::variant<std::vector<float>, OnDevice> held = OnDevice();
  const auto data = [](auto &each) { return each.data(); };
  cublasSscal(h, 4, &One, std::visit(data, held), 1);
  held = std::vector<float>(4);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-host-pointer]
  cublasSscal(h, 4, &One, std::visit(data, held), 1);
}

void theSameUnknownKey(cublasHandle_t h, std::map<int, float *> &table, int key) {
  table[key] = onDevice();
  cudaFree(table.find(key)->second);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  cublasSscal(h, 4, &One, table.at(key), 1);
}

void anotherKeyMayBeTheSame(cublasHandle_t h, std::map<int, float *> &table, int key, int other) {
  table[key] = onDevice();
  cudaFree(table[key]);
  table[other] = onDevice();
  cublasSscal(h, 4, &One, table[key], 1);
}

void aKnownKeyMayBeTheSame(cublasHandle_t h, int key) {
  std::map<int, float *> table;
  table[key] = onDevice();
  cudaFree(table[key]);
  table[3] = onDevice();
  cublasSscal(h, 4, &One, table[key], 1);
}

void refill();
void unseenCodeMayReachTheMap(cublasHandle_t h, std::map<int, float *> &table, int key) {
  table[key] = onDevice();
  cudaFree(table[key]);
  refill();
  cublasSscal(h, 4, &One, table[key], 1);
}

void erasingEndsTheValue(float *device, int key) {
  std::map<int, std::vector<float>> table;
  table[key].resize(4);
  const float *host = table[key].data();
  cublasSetVector(4, sizeof(float), host, 1, device, 1);
  table.erase(key);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cublas-use-after-free]
  cublasSetVector(4, sizeof(float), host, 1, device, 1);
}
