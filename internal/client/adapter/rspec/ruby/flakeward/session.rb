# frozen_string_literal: true

module FlakewardAdapter
  # One run of RSpec's reporter: its attempts and its other errors.
  class Session
    PASSES_LIMIT = 250

    # @return [RSpec::Core::Reporter]
    attr_reader :reporter
    # @return [Stream]
    attr_reader :stream

    # @param stream [Stream]
    # @param reporter [RSpec::Core::Reporter]
    def initialize(stream, reporter)
      @stream = stream
      @reporter = reporter
      @plan = Plan.new(stream)
      @declared_skips = []
      @passed_keys = []
      @passed_results = []
      @told_error = false
    end

    # @return [void]
    def plan
      groups = RSpec.world.all_example_groups
      groups.group_by { |group| FlakewardAdapter.file(group) }.each_value { |of_file| @plan.add(of_file) }
      # A hook can mark examples in the same way after a failure.
      @declared_skips = groups.flat_map(&:examples).select do |example|
        example.metadata.fetch(:skip, nil) || example.metadata.fetch(:pending, nil)
      end
      @stream.flush
    end

    # @return [Attempts]
    def attempts
      @attempts ||= Attempts.new(@stream, @declared_skips)
    end

    # Reports an example's attempts.
    # @param example [RSpec::Core::Example]
    # @return [String, nil] the reason for which its failure is excused, if it is
    def finished(example)
      result = example.metadata[:execution_result]
      return report(example) if example.exception || result.pending_message || retried?(example)

      # Passes are held back, to be told at once and with the times that RSpec takes. One that is lost did not run.
      send_passes if @passed_keys.size >= PASSES_LIMIT
      @passed_keys << @plan.key(example)
      @passed_results << result
      nil
    end

    # @param exception [Exception]
    # @param context [String] RSpec's words for where it arose
    # @return [void]
    def error(exception, context)
      send_passes
      @told_error = true
      message = "#{Errors.message(exception)}\n#{Text.utf8(context)}"
      @stream.add(Text.object(type: 'error', message: message, stack: Errors.stack(exception)))
      @stream.flush
    end

    # @return [void]
    def finish
      send_passes
      # The files in .rspec are required before the adapter is.
      if RSpec.world.non_example_failure && !@told_error
        @stream.add(Text.object(type: 'error', message: 'RSpec had an error outside of examples'))
      end
      @stream.close('{"type":"end"}')
    end

    private

    # A key that is not there would call the slow default of RSpec's metadata.
    # @param example [RSpec::Core::Example]
    # @return [Boolean] whether rspec-retry ran it again
    def retried?(example)
      example.metadata.fetch(:retry_exceptions, nil)&.any?
    end

    # @return [void]
    def send_passes
      return if @passed_keys.empty?

      keys = Text.integers(@passed_keys)
      times = Text.integers(@passed_results.map { |result| ((result.run_time || 0) * 1e6).to_i })
      [@passed_keys, @passed_results].each(&:clear)
      @stream.add(%({"type":"passes","numbers":#{keys},"microseconds":#{times}}))
      @stream.flush
    end

    # @param example [RSpec::Core::Example] one that did not simply pass
    # @return [String, nil] the reason for which its failure is excused, if it is
    def report(example)
      send_passes
      attempts.report(example, @plan.key(example))
    end
  end
end
