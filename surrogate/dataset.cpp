#include "surrogate/dataset.h"

namespace lamina::surrogate {

Dataset gather(const Dataset& share, const Communicator& communicator) {
  return {share.inputs, share.outputs, communicator.concatenate(share.x), communicator.concatenate(share.y),
          communicator.concatenate(share.emphasis)};
}

}  // namespace lamina::surrogate
