// Loads AMDGPU code objects (ELF, version 3 and later) and answers symbol queries.
#include <elf.h>
#include <hsa/hsa_ven_amd_loader.h>
#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string_view>
#include <unordered_map>

#include "simgpu.h"

namespace simgpu {
namespace {

constexpr uint16_t kMachineAmdgpu = 224;
constexpr uint32_t kMachMask = 0xff, kGenericVersionMask = 0xff000000;
constexpr uint32_t kRelocationAbs64 = 3, kRelocationRelative64 = 13;
constexpr std::string_view kDescriptorSuffix = ".kd";

struct KernelDescriptor {
  uint32_t group_segment_size;
  uint32_t private_segment_size;
  uint32_t kernarg_size;
  uint8_t unused[44];
  uint16_t code_properties;
  uint8_t tail[6];
  bool uses_dynamic_stack() const { return code_properties & (1 << 11); }
};
static_assert(sizeof(KernelDescriptor) == 64);

struct Symbol {
  std::string name;
  hsa_agent_t agent;
  uint64_t address;
  uint32_t size;
  bool is_kernel;
  KernelDescriptor descriptor;
};

struct Executable {
  std::map<std::string, Symbol> symbols;
  std::vector<std::pair<char *, size_t>> images;
};

struct LoadedKernels {
  std::mutex mutex;
  std::unordered_map<uint64_t, std::shared_ptr<const Kernel>> by_address;
};

// Bounds-checked reads; throws std::out_of_range on a malformed file.
template <class T>
T read(std::string_view bytes, uint64_t offset) {
  if (bytes.substr(offset).size() < sizeof(T)) throw std::out_of_range("truncated");
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

template <class T>
std::vector<T> read_table(std::string_view bytes, uint64_t offset, uint64_t count) {
  std::vector<T> table;
  for (uint64_t i = 0; i < count; ++i) table.push_back(read<T>(bytes, offset + i * sizeof(T)));
  return table;
}

class ElfLoader {
 public:
  ElfLoader(Executable &executable, hsa_agent_t agent, std::string_view file)
      : executable_(executable), agent_(agent), file_(file), header_(read<Elf64_Ehdr>(file, 0)) {}

  hsa_status_t load() {
    if (std::memcmp(header_.e_ident, ELFMAG, SELFMAG) || header_.e_machine != kMachineAmdgpu)
      return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
    const bool generic = header_.e_flags & kGenericVersionMask;
    if (!generic && (header_.e_flags & kMachMask) != from_handle<Agent>(agent_)->elf_mach)
      return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
    if (!map_segments()) return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;

    sections_ = read_table<Elf64_Shdr>(file_, header_.e_shoff, header_.e_shnum);
    for (const auto &section : sections_)
      if (section.sh_type == SHT_DYNSYM || section.sh_type == SHT_SYMTAB) define_symbols(section);
    for (const auto &section : sections_)
      if (section.sh_type == SHT_RELA && (section.sh_flags & SHF_ALLOC)) relocate(section);
    return HSA_STATUS_SUCCESS;
  }

 private:
  bool map_segments() {
    const auto segments = read_table<Elf64_Phdr>(file_, header_.e_phoff, header_.e_phnum);
    for (const auto &segment : segments)
      if (segment.p_type == PT_LOAD) image_size_ = std::max(image_size_, segment.p_vaddr + segment.p_memsz);
    void *image = mmap(nullptr, image_size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (image == MAP_FAILED) return false;
    image_ = static_cast<char *>(image);
    executable_.images.emplace_back(image_, image_size_);
    for (const auto &segment : segments)
      if (segment.p_type == PT_LOAD)
        file_.copy(at(segment.p_vaddr, segment.p_filesz), segment.p_filesz, segment.p_offset);
    return true;
  }

  void define_symbols(const Elf64_Shdr &table) {
    for (const auto &entry : entries<Elf64_Sym>(table)) {
      if (ELF64_ST_TYPE(entry.st_info) != STT_OBJECT || entry.st_shndx == SHN_UNDEF || entry.st_shndx >= SHN_LORESERVE)
        continue;
      Symbol symbol{name_of(table, entry),
                    agent_,
                    reinterpret_cast<uint64_t>(at(entry.st_value, 0)),
                    static_cast<uint32_t>(entry.st_size),
                    false,
                    {}};
      const size_t stem = symbol.name.size() - std::min(symbol.name.size(), kDescriptorSuffix.size());
      symbol.is_kernel = symbol.name.substr(stem) == kDescriptorSuffix;
      if (symbol.is_kernel) {
        symbol.descriptor = read<KernelDescriptor>({image_, image_size_}, entry.st_value);
        auto &kernels = immortal<LoadedKernels>();
        std::lock_guard lock(kernels.mutex);
        kernels.by_address[symbol.address] =
            std::make_shared<Kernel>(Kernel{symbol.name.substr(0, stem), symbol.descriptor.kernarg_size});
      }
      executable_.symbols.emplace(symbol.name, symbol);
    }
  }

  // Only pointers stored in variables matter, as the host can read those back.
  void relocate(const Elf64_Shdr &table) {
    for (const auto &entry : entries<Elf64_Rela>(table)) {
      const uint32_t type = ELF64_R_TYPE(entry.r_info);
      if (type != kRelocationAbs64 && type != kRelocationRelative64) continue;
      const uint64_t base = type == kRelocationAbs64 ? resolve(sections_.at(table.sh_link), ELF64_R_SYM(entry.r_info))
                                                     : reinterpret_cast<uint64_t>(image_);
      const uint64_t value = base + entry.r_addend;
      std::memcpy(at(entry.r_offset, sizeof value), &value, sizeof value);
    }
  }

  uint64_t resolve(const Elf64_Shdr &table, uint64_t index) const {
    const auto entry = read<Elf64_Sym>(file_, table.sh_offset + index * sizeof(Elf64_Sym));
    if (entry.st_shndx != SHN_UNDEF) return reinterpret_cast<uint64_t>(image_) + entry.st_value;
    const auto it = executable_.symbols.find(name_of(table, entry));
    return it == executable_.symbols.end() ? 0 : it->second.address;
  }

  template <class T>
  std::vector<T> entries(const Elf64_Shdr &table) const {
    return read_table<T>(file_, table.sh_offset, table.sh_size / sizeof(T));
  }

  std::string name_of(const Elf64_Shdr &table, const Elf64_Sym &entry) const {
    const std::string_view rest = file_.substr(sections_.at(table.sh_link).sh_offset + entry.st_name);
    return std::string(rest.substr(0, rest.find('\0')));
  }

  char *at(uint64_t address, uint64_t size) const {
    if (address > image_size_ || size > image_size_ - address) throw std::out_of_range("outside the image");
    return image_ + address;
  }

  Executable &executable_;
  hsa_agent_t agent_;
  std::string_view file_;
  Elf64_Ehdr header_;
  std::vector<Elf64_Shdr> sections_;
  char *image_ = nullptr;
  uint64_t image_size_ = 0;
};

hsa_status_t query_host_address(const void *device, const void **host) {
  *host = device;
  return HSA_STATUS_SUCCESS;
}

}  // namespace

std::shared_ptr<const Kernel> find_kernel(uint64_t kernel_object) {
  auto &kernels = immortal<LoadedKernels>();
  std::lock_guard lock(kernels.mutex);
  const auto it = kernels.by_address.find(kernel_object);
  return it == kernels.by_address.end() ? nullptr : it->second;
}

}  // namespace simgpu

using namespace simgpu;

hsa_status_t hsa_code_object_reader_create_from_memory(const void *data, size_t size, hsa_code_object_reader_t *out) {
  if (!data || size == 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  *out = to_handle<hsa_code_object_reader_t>(new std::string_view(static_cast<const char *>(data), size));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t reader) {
  delete from_handle<std::string_view>(reader);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t, hsa_default_float_rounding_mode_t, const char *,
                                       hsa_executable_t *out) {
  *out = to_handle<hsa_executable_t>(new Executable);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_destroy(hsa_executable_t handle) {
  const std::unique_ptr<Executable> executable(from_handle<Executable>(handle));
  if (!executable) return HSA_STATUS_ERROR_INVALID_EXECUTABLE;
  auto &kernels = immortal<LoadedKernels>();
  std::lock_guard lock(kernels.mutex);
  for (const auto &[name, symbol] : executable->symbols)
    if (symbol.is_kernel) kernels.by_address.erase(symbol.address);
  for (const auto &[image, size] : executable->images) munmap(image, size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t executable, hsa_agent_t agent,
                                                   hsa_code_object_reader_t reader, const char *,
                                                   hsa_loaded_code_object_t *loaded) {
  if (loaded) *loaded = {executable.handle};
  try {
    return ElfLoader(*from_handle<Executable>(executable), agent, *from_handle<std::string_view>(reader)).load();
  } catch (const std::out_of_range &) {
    return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  }
}

hsa_status_t hsa_executable_freeze(hsa_executable_t, const char *) { return HSA_STATUS_SUCCESS; }

hsa_status_t hsa_executable_agent_global_variable_define(hsa_executable_t executable, hsa_agent_t agent,
                                                         const char *name, void *address) {
  const Symbol symbol{name, agent, reinterpret_cast<uint64_t>(address), 0, false, {}};
  const bool added = from_handle<Executable>(executable)->symbols.emplace(name, symbol).second;
  return added ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_VARIABLE_ALREADY_DEFINED;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t executable, const char *name, const hsa_agent_t *,
                                               hsa_executable_symbol_t *out) {
  auto &symbols = from_handle<Executable>(executable)->symbols;
  const auto it = symbols.find(name);
  if (it == symbols.end()) return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
  *out = to_handle<hsa_executable_symbol_t>(&it->second);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_iterate_symbols(hsa_executable_t executable,
                                            hsa_status_t (*callback)(hsa_executable_t, hsa_executable_symbol_t, void *),
                                            void *data) {
  for (auto &[name, symbol] : from_handle<Executable>(executable)->symbols)
    if (hsa_status_t status = callback(executable, to_handle<hsa_executable_symbol_t>(&symbol), data)) return status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t handle, hsa_executable_symbol_info_t attribute,
                                            void *out) {
  const Symbol &symbol = *from_handle<Symbol>(handle);
  const KernelDescriptor &descriptor = symbol.descriptor;
  const auto u32 = [out](uint32_t value) { return answer<uint32_t>(out, value); };
  switch (attribute) {
    case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
      return u32(symbol.is_kernel ? HSA_SYMBOL_KIND_KERNEL : HSA_SYMBOL_KIND_VARIABLE);
    case HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH:
      return u32(symbol.name.size());
    case HSA_EXECUTABLE_SYMBOL_INFO_NAME:
      return answer_text(out, symbol.name, symbol.name.size());
    case HSA_EXECUTABLE_SYMBOL_INFO_AGENT:
      return answer<hsa_agent_t>(out, symbol.agent);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS:
      return answer<uint64_t>(out, symbol.address);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
      return u32(symbol.size);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_IS_CONST:
      return answer<bool>(out, false);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
      return u32(descriptor.kernarg_size);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_ALIGNMENT:
      return u32(16);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
      return u32(descriptor.group_segment_size);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
      return u32(descriptor.private_segment_size);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
      return answer<bool>(out, descriptor.uses_dynamic_stack());
    default:
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

// HIP needs only the first entry of the loader extension; the others stay null.
hsa_status_t hsa_system_get_major_extension_table(uint16_t extension, uint16_t, size_t size, void *table) {
  if (extension != HSA_EXTENSION_AMD_LOADER || size < sizeof(hsa_ven_amd_loader_1_00_pfn_t))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::memset(table, 0, size);
  static_cast<hsa_ven_amd_loader_1_00_pfn_t *>(table)->hsa_ven_amd_loader_query_host_address = query_host_address;
  return HSA_STATUS_SUCCESS;
}
